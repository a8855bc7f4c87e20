"""A game's graphs."""

from django.urls import path

from main.views import graphs

urlpatterns = [
    path("games/<int:game_id>/graphs/", graphs.graphs, name="graphs"),
    path("games/<int:game_id>/graph.csv", graphs.graph_csv, name="graph_csv"),
    path("games/<int:game_id>/graph.<slug:image_type>", graphs.graph_image, name="graph_image"),
]
