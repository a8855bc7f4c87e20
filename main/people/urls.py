"""Sections, people, invitations, join codes and password links."""

from django.urls import include, path

from main.people.views import assistants, invitations, joining, password_links, people, sections

course_patterns = [
    path("people/", people.people, name="people"),
    path("people/move/", people.move, name="move_students"),
    path("people/remove/", people.remove, name="remove_students"),
    path("people/password-links/", password_links.for_course, name="password_links"),
    path("people/<int:user_id>/password-link/", password_links.for_student, name="password_link"),
    path("teachers/invite/", invitations.invite_teacher, name="invite_teacher"),
    path("teachers/<int:user_id>/remove/", invitations.remove_teacher, name="remove_teacher"),
    path("assistants/add/", assistants.add, name="add_assistant"),
    path("assistants/<int:user_id>/sections/", assistants.sections, name="assistant_sections"),
    path("assistants/<int:user_id>/remove/", assistants.remove, name="remove_assistant"),
    path("invitations/<int:invitation_id>/withdraw/", invitations.withdraw, name="withdraw_invitation"),
    path("sections/add/", sections.add, name="add_section"),
    path("sections/<int:section_id>/rename/", sections.rename, name="rename_section"),
    path("sections/<int:section_id>/delete/", sections.delete, name="delete_section"),
    path("sections/<int:section_id>/code/", sections.code, name="section_code"),
    path("sections/<int:section_id>/code.svg", sections.qr_code, name="section_qr"),
]

urlpatterns = [
    path("courses/<int:course_id>/", include(course_patterns)),
    path("invitations/<int:invitation_id>/", invitations.answer, name="answer_invitation"),
    path("join/", joining.join, name="join"),
    path("join/<str:code>/", joining.join_section, name="join_section"),
    path("accounts/link/<str:token>/", password_links.use, name="use_password_link"),
]
