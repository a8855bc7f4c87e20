"""LTI 1.3. Platforms are told the first four addresses, which therefore never change."""

from django.urls import include, path

from main.lti.views import arriving, course, frames, grades, picking, setting_up

lti_patterns = [
    path("login/", arriving.login, name="lti_login"),
    path("launch/", arriving.launch, name="lti_launch"),
    path("keys/", arriving.keys, name="lti_keys"),
    path("register/", arriving.register, name="lti_register"),
    path("launches/<slug:state>/", arriving.arrive, name="lti_arrive"),
    path("launches/<slug:state>/course/", setting_up.link_course, name="lti_link_course"),
    path("launches/<slug:state>/account/", setting_up.link_account, name="lti_link_account"),
    path("launches/<slug:state>/pick/", picking.pick, name="lti_pick"),
    path("link/", setting_up.confirm_link, name="lti_confirm_link"),
    path("frames/<slug:secret>/", frames.status, name="lti_frame_status"),
    path("frames/<slug:secret>/reply/", frames.reply, name="lti_frame_reply"),
]

course_patterns = [
    path("", course.lms, name="lms"),
    path("members/", course.sync, name="sync_lms"),
    path("sections/", course.set_sections, name="set_lms_sections"),
    path("unlink/", course.unlink, name="unlink_lms"),
    path("grades/<int:assignment_id>/", grades.lms_grades, name="lms_grades"),
    path("grades/<int:assignment_id>/send/", grades.send_again, name="send_lms_grades"),
]

urlpatterns = [path("lti/", include(lti_patterns)), path("courses/<int:course_id>/lms/", include(course_patterns))]
