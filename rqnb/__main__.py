from rqnb.cli import main

raise SystemExit(main())
