"""Views with strides of your own choice."""

from anycl.array._on_demand.arranging import as_strided, sliding_window_view

__all__ = ["as_strided", "sliding_window_view"]
