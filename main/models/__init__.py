from main.models.campus import CampusIdentity, CampusPlacement, CourseAffiliation
from main.models.configurations import Configuration, UserInput, Variable
from main.models.courses import CourseArchive, CourseSection
from main.models.events import Event, EventFailure
from main.models.games import Game, Reflection, Rulebook, State
from main.models.jobs import Job, JobFile, PieceBatch
from main.models.live import Attendee, ChatLine, Match, MatchStep, Room, Seat, Submission
from main.models.offerings import Offering
from main.models.people import Invitation
from main.models.rosters import RosterEntry
from main.models.throttles import Strike
from main.models.tournaments import Tournament, TournamentEntry

__all__ = [
    "Attendee",
    "CampusIdentity",
    "CampusPlacement",
    "ChatLine",
    "Configuration",
    "CourseAffiliation",
    "CourseArchive",
    "CourseSection",
    "Event",
    "EventFailure",
    "Game",
    "Invitation",
    "Job",
    "JobFile",
    "Match",
    "MatchStep",
    "Offering",
    "PieceBatch",
    "Reflection",
    "Room",
    "RosterEntry",
    "Rulebook",
    "Seat",
    "State",
    "Strike",
    "Submission",
    "Tournament",
    "TournamentEntry",
    "UserInput",
    "Variable",
]
