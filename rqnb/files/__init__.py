"""Reading and writing what users keep: scenarios, characters, saves and rosters."""
