"""A section's parts by their kind and label, so that no test depends on their order."""

from tsterm.views.shapes import Chart, Sentence


def words_of(section):
    return " ".join(sentence.text for sentence in section.every(Sentence))


def layers_of(section, kind):
    """Return the layers of one kind in all its charts."""
    charts = section.every(Chart)
    return [layer for chart in charts for layer in chart.layers if isinstance(layer, kind)]


def layer_named(section, label):
    (found,) = (layer for layer in layers_of(section, object) if layer.label == label)
    return found
