"""A course's starting states and events. All are under the course's own address."""

from django.urls import include, path

from main.teaching.views import events, state_editor, states

state_patterns = [
    path("", state_editor.view_state, name="view_state"),
    path("clone/", states.clone_state, name="clone_state"),
    path("export/", states.export_state, name="export_state"),
    path("try/", states.try_state, name="try_state"),
    path("delete/", states.delete_state, name="delete_state"),
]

configuration_event_patterns = [
    path("new/", events.add, name="add_event"),
    path("export/", events.export, name="export_events"),
    path("import/", events.import_file, name="import_events"),
]

event_patterns = [
    path("", events.edit, name="edit_event"),
    path("switch/", events.switch, name="switch_event"),
    path("remove/", events.remove, name="remove_event"),
]

urlpatterns = [
    path("states/", states.library, name="states"),
    path("states/import/", states.import_state, name="import_state"),
    path("states/<int:state_id>/", include(state_patterns)),
    path("events/", events.browse, name="events"),
    path("events/for/<int:configuration_id>/", include(configuration_event_patterns)),
    path("events/<int:event_id>/", include(event_patterns)),
]
