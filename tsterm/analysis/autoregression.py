"""The best pure AR model of the series as modelled."""

from tsterm.analysis import modelling
from tsterm.analysis.analysis import Analysis
from tsterm.engine.stats.autoregression import Autoregression, select_ar
from tsterm.spec.edits import Edit, Shown, with_orders
from tsterm.spec.spec import Spec


def autoregression(analysis: Analysis) -> Autoregression:
    values = modelling.modelled(analysis)
    return analysis.step(select_ar, values, analysis.spec.identify.method, analysis.progress)


def adopt_ar(analysis: Analysis) -> Edit:
    """Make it the model: the same differencing, no other ARMA terms, and the mean that it fits."""
    p, order = autoregression(analysis).order, modelling.prepared_data(analysis).order

    def edit(spec: Spec, shown: Shown) -> Spec:
        spec = with_orders(spec, shown, (p, order.d, 0), (0, order.D, 0))
        return spec.varied(constant=True if order.d + order.D == 1 else None)

    return edit
