"""Which part of the manual explains each page of the site. The keys are names of routes."""

STUDENTS_GUIDE, INSTRUCTORS_GUIDE, CONTENTS = "students.md", "instructors.md", "README.md"

FOR_STUDENTS = {
    "assignment": "students.md#assignments",
    "room_lobby": "students.md#playing-with-your-class",
    "graphs": "students.md#graphs",
    "debrief reflect": "students.md#the-debrief-and-your-reflection",
    "compare what_if": "students.md#what-ifs",
    "my_grades high_scores": "students.md#grades",
    "tournaments tournament_entry tournament_results": "students.md#tournaments-and-the-lab",
    "experiments new_experiment experiment": "students.md#tournaments-and-the-lab",
    "account password_change join": "students.md#your-account",
}
FOR_STAFF = {
    "teach": INSTRUCTORS_GUIDE,
    "game history report submit_turn my_games": STUDENTS_GUIDE,
    "lessons lesson": "lessons/README.md",
    "assignment new_assignment offer_state edit_offering": "teaching/assignments.md",
    "assignment_exceptions": "teaching/assignments.md#exceptions",
    "compare what_if": "teaching/assignments.md#luck-and-what-ifs",
    "assignment_rule": "teaching/grades.md#the-rule",
    "assignment_questions mark_reflections mark_reflection": "teaching/grades.md#reflections",
    "gradebook assignment_grades student_grade override_grade": "teaching/grades.md#the-gradebook",
    "download_grades tournament_grades": "teaching/grades.md#grade-files",
    "people section_code": "teaching/people.md",
    "assist add_assistant assistant_sections invite_teacher": "teaching/people.md#instructors-and-assistants",
    "password_link password_links let_in": "teaching/people.md#password-links",
    "join_accounts": "teaching/people.md#a-student-with-two-accounts",
    "roster apply_roster": "teaching/rosters.md",
    "lms lti_pick": "instructors.md#with-canvas-or-moodle",
    "lms_grades": "teaching/grades.md#grades-in-your-lms",
    "copy_course archive_course import_assignment": "instructors.md#next-term",
    "rooms room room_settings room_tables room_chat projector": "teaching/live.md",
    "room_debrief": "teaching/live.md#afterwards",
    "states view_state import_state": "teaching/scenarios.md",
    "events add_event edit_event import_events": "teaching/scenarios.md#events",
    "playtests playtest playtest_game": "teaching/scenarios.md#test-play",
    "class_games class_statistics class_high_scores reflections": "teaching/results.md",
    "class_debrief": "teaching/results.md#the-class-debrief",
    "exports": "teaching/results.md#data-files",
    "tournaments tournament add_tournament edit_tournament tournament_results": "teaching/tournaments.md",
    "experiments new_experiment experiment": "teaching/tournaments.md#experiments",
}


def topic_of(route: str, is_student: bool) -> str:
    """A page of the manual, with any anchor."""
    topics = FOR_STUDENTS.items() if is_student else (*FOR_STAFF.items(), *FOR_STUDENTS.items())
    found = (topic for routes, topic in topics if route in routes.split())
    return next(found, STUDENTS_GUIDE if is_student else CONTENTS)
