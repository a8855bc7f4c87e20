"""A game's graphs."""

from django.urls import path

from main.charts import views

urlpatterns = [
    path("games/<int:game_id>/graphs/", views.graphs, name="graphs"),
    path("games/<int:game_id>/graph.csv", views.graph_csv, name="graph_csv"),
    path("games/<int:game_id>/graph.<slug:image_type>", views.graph_image, name="graph_image"),
]
