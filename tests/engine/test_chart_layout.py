from matplotlib.layout_engine import ConstrainedLayoutEngine

from engine.charts.style import encode, house_style, new_figure


def drawn():
    with house_style():
        figure = new_figure(4, 3)
        for axes in figure.subplots(2):
            axes.plot([1, 3, 2])
    return encode(figure, "svg")


def test_the_last_digits_of_the_layout_do_not_change_an_image(monkeypatch):
    def solved_otherwise(engine, figure, solve=ConstrainedLayoutEngine.execute):
        solve(engine, figure)
        for axes in figure.axes:
            axes.set_position(axes.get_position().translated(3e-16, 3e-16))
            axes.set_in_layout(True)

    first = drawn()
    monkeypatch.setattr(ConstrainedLayoutEngine, "execute", solved_otherwise)
    assert drawn() == first
