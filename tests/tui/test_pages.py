from hypothesis import given
from hypothesis import strategies as st
from textual.geometry import Region

from tsterm.tui.screen.pages import PAGES, VIEWS
from tsterm.tui.screen.tiling import arrange, row, slot, views_of, without


def test_every_view_is_on_one_page_at_every_size():
    for page in PAGES.values():
        for layout in page.layouts.values():
            assert sorted(views_of(layout)) == sorted(page.views)
    assert sorted(view for page in PAGES.values() for view in page.views) == sorted(VIEWS)


def test_one_minimum_does_not_squeeze_out_another():
    layout = row(1, slot(1, "a"), slot(1, "b", least=48), slot(0.5, "c", least=39))
    assert [region.width for _, region in arrange(layout, Region(0, 0, 120, 9))] == [33, 48, 39]


@given(st.integers(0, 200), st.integers(0, 60), st.booleans())
def test_panes_tile_the_screen_and_none_is_a_sliver(wider, taller, all_apply):
    absent = [] if all_apply else [name for name, view in VIEWS.items() if view.only]
    for page in PAGES.values():
        for (width, height), layout in page.layouts.items():
            area = Region(0, 2, width + wider, height + taller - 4)
            regions = [region for _, region in arrange(without(layout, absent), area)]
            assert sum(region.area for region in regions) == area.area
            for at, region in enumerate(regions):
                assert area.contains_region(region) and region.width >= 19 and region.height >= 6
                assert not any(region.intersection(other) for other in regions[:at])
