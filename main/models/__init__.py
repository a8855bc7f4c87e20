from main.models.accounts import DistinctPair, FixedZone, JoinedAccount
from main.models.assignments import Assignment, Offering, TermException
from main.models.campus import CampusIdentity, CampusPlacement, CourseAffiliation
from main.models.configurations import Configuration, UserInput, Variable
from main.models.courses import CourseArchive, CourseSection
from main.models.events import Event, EventFailure
from main.models.games import Game, Reflection, Rulebook, State
from main.models.grades import BotMarks, GameFindings, Mark, Override
from main.models.jobs import Job, JobFile, PieceBatch
from main.models.live import Attendee, ChatLine, Match, MatchStep, Room, Seat, Submission
from main.models.lti import LmsCourse, LmsIdentity, LmsKey, LmsLaunch, LmsMember, LmsPlatform, LmsRegistrationLink
from main.models.lti_grades import LmsAssignment, LmsColumn, LmsCopiedLink, LmsScore
from main.models.people import Assistant, Invitation
from main.models.rosters import RosterEntry
from main.models.throttles import Strike
from main.models.tournaments import Tournament, TournamentEntry

__all__ = [
    "Assignment",
    "Assistant",
    "Attendee",
    "BotMarks",
    "CampusIdentity",
    "CampusPlacement",
    "ChatLine",
    "Configuration",
    "CourseAffiliation",
    "CourseArchive",
    "CourseSection",
    "DistinctPair",
    "Event",
    "EventFailure",
    "FixedZone",
    "Game",
    "GameFindings",
    "Invitation",
    "Job",
    "JobFile",
    "JoinedAccount",
    "LmsAssignment",
    "LmsColumn",
    "LmsCopiedLink",
    "LmsCourse",
    "LmsIdentity",
    "LmsKey",
    "LmsLaunch",
    "LmsMember",
    "LmsPlatform",
    "LmsRegistrationLink",
    "LmsScore",
    "Mark",
    "Match",
    "MatchStep",
    "Offering",
    "Override",
    "PieceBatch",
    "Reflection",
    "Room",
    "RosterEntry",
    "Rulebook",
    "Seat",
    "State",
    "Strike",
    "Submission",
    "TermException",
    "Tournament",
    "TournamentEntry",
    "UserInput",
    "Variable",
]
