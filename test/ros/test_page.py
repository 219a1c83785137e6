import subprocess

from ros_graph import TUTEE
from web_pages import Client


def test_the_page_moves_the_stacks_arm_and_stops_a_motion_begun_elsewhere(graph):
    with subprocess.Popen([TUTEE, "serve", "--ros"], stdout=subprocess.PIPE, text=True) as process:
        try:
            page = Client(process.stdout.readline().strip())
            can = page.number_at(*graph.position("can")[:2])
            page.do("motion/lift", number=can)
            page.do("decide", number=page.proposal()["number"], go=True)
            assert page.outcome()["words"] == "The grasp holds."
            assert list(page.report()["live"]["arm"]["carried"]) == [str(can)]

            outcome, _ = graph.start_crawling(can)
            assert page.do("stop")["ok"]
            assert graph.rests()
            assert outcome.result().result.reason == "stopped"
        finally:
            process.terminate()
