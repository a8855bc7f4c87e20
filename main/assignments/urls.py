"""A course's overview and its assignments. All are under the course's own address."""

from django.urls import include, path

from main.assignments.views import exceptions, files, overview, student, terms

# An assignment was released as an offering, which these routes keep.
offering_patterns = [
    path("", terms.edit, name="edit_offering"),
    path("visibility/", overview.set_visibility, name="show_offering"),
    path("withdraw/", terms.delete, name="withdraw_offering"),
]

urlpatterns = [
    path("teach/", overview.overview, name="teach"),
    path("assignments/new/", terms.choose_state, name="new_assignment"),
    path("assignments/import/", files.import_file, name="import_assignment"),
    path("assignments/<int:assignment_id>/export/", files.export, name="export_assignment"),
    path("assignments/others/", overview.set_others_visibility, name="show_other_assignments"),
    path("assignments/<int:assignment_id>/", student.assignment, name="assignment"),
    path("assignments/<int:assignment_id>/exceptions/", exceptions.exceptions, name="assignment_exceptions"),
    path("states/<int:state_id>/offer/", terms.add, name="offer_state"),
    path("offerings/<int:offering_id>/", include(offering_patterns)),
]
