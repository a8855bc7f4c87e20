import os
import signal
import threading
from collections import defaultdict

from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpResponse, JsonResponse
from django.urls import path

from engine.charts.style import new_figure
from main.charts.images import chart_image
from main.web import lanes
from mvsim.urls import urlpatterns as real_patterns

gates = defaultdict(threading.Event)
begun = []


def view_in(lane):
    @lanes.in_lane(lane)
    @login_not_required
    def view(request, name):
        begun.append(name)
        if "held" in request.GET:
            gates[name].wait(120)
        return HttpResponse(name)

    return view


@login_not_required
def release(request, name):
    gates[name].set()
    return HttpResponse()


@lanes.in_lane(lanes.PICTURES)
@login_not_required
def picture(request, name):
    def draw():
        if name == "missing":
            raise Http404
        if name == "fatal":
            os.kill(os.getpid(), signal.SIGKILL)
        print("Something that a library says.", flush=True)
        figure = new_figure()
        figure.suptitle(f"drawn by {os.getpid()}")
        return figure

    return chart_image(request, name, draw, name, "svg")


urlpatterns = [
    *(path(f"lanes/{lane.name}/<name>", view_in(lane)) for lane in (lanes.MAIN, *lanes.SIDE_LANES)),
    path("release/<name>", release),
    path("begun", login_not_required(lambda request: JsonResponse(begun, safe=False))),
    path("picture/<name>", picture),
    *real_patterns,
]
