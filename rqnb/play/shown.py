"""How a thing that can be played shows itself in a notebook."""

from typing import Any


class Shown:
    """As a cell's last value it shows its widget, and every change to it redraws that."""

    _widget: Any = None

    def _repr_mimebundle_(self, **options: Any) -> Any:
        # Imported only now, so that `import rqnb` loads no UI library.
        from rqnb import widgets

        if self._widget is None or self._widget.comm is None:
            self._widget = widgets.widget_for(self)
        return self._widget._repr_mimebundle_(**options)

    def _redraw(self) -> None:
        if self._widget is not None and self._widget.comm is not None:
            self._widget.render()
