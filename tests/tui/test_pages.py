from hypothesis import given, settings
from hypothesis import strategies as st
from textual.geometry import Region

from tsterm.tui.screen.layouts import FULL_FORECAST
from tsterm.tui.screen.pages import PAGES, VIEWS, applicable, fitting
from tsterm.tui.screen.tiling import arrange, column, row, slot, snug, views_of

ONLY = frozenset(view.only for view in VIEWS.values() if view.only)


def test_every_view_is_on_one_page_at_every_size():
    for page in PAGES.values():
        for trait, arrangements in {"": page.arrangements, **page.variants}.items():
            for size in arrangements:
                assert sorted(views_of(page.layout(*size, ONLY | {trait}))) == sorted(page.views)
    assert sorted(view for page in PAGES.values() for view in page.views) == sorted(VIEWS)


def test_one_minimum_does_not_squeeze_out_another():
    layout = row(1, slot(1, "a"), slot(1, "b", least=48), slot(0.5, "c", least=39))
    assert [region.width for _, region in arrange(layout, Region(0, 0, 120, 9))] == [33, 48, 39]


@settings(max_examples=60)
@given(
    st.integers(80, 220),
    st.integers(24, 70),
    st.frozensets(st.sampled_from(["metrics", "pairs", *sorted(ONLY)])),
)
def test_panes_tile_the_screen_and_none_is_a_sliver(width, height, traits):
    area = Region(0, 2, width, height - 4)
    full = applicable(fitting(FULL_FORECAST, width, height), traits)
    for layout in (full, *(page.layout(width, height, traits) for page in PAGES.values())):
        regions = [region for _, region in arrange(layout, area)]
        assert sum(region.area for region in regions) == area.area
        for at, region in enumerate(regions):
            assert area.contains_region(region) and region.width >= 19 and region.height >= 6
            assert not any(region.intersection(other) for other in regions[:at])


def test_a_snug_slot_gives_its_blank_lines_to_the_others_and_never_takes_more():
    layout, area = column(1, snug(1, "table"), slot(1, "plot")), Region(0, 0, 80, 20)
    for needed, heights in ((4, [4, 16]), (99, [10, 10])):
        tiles = arrange(layout, area, lambda _, region, needed=needed: min(needed, region.height))
        assert [region.height for _, region in tiles] == heights
