"""The best pure AR model of the series as modelled."""

from dataclasses import replace

from tsterm.analysis import modelling
from tsterm.analysis.analysis import Analysis
from tsterm.analysis.edits import Edit, Shown, with_orders
from tsterm.analysis.spec import Spec
from tsterm.engine.autoregression import Autoregression, select_ar


def autoregression(analysis: Analysis) -> Autoregression:
    values = modelling.modelled(analysis)
    return analysis.step(select_ar, values, analysis.spec.method, analysis.watch)


def adopt_ar(analysis: Analysis) -> Edit:
    """Make it the model: the same differencing, no other ARMA terms, and the mean that it fits."""
    p, order = autoregression(analysis).order, modelling.groundwork(analysis).order

    def edit(spec: Spec, shown: Shown) -> Spec:
        spec = with_orders(spec, shown, (p, order.d, 0), (0, order.D, 0))
        return replace(spec, constant=True if order.d + order.D == 1 else None)

    return edit
