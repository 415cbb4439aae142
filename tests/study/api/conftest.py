import pytest
from django.contrib.auth.models import User
from django.test import Client
from rest_framework.authtoken.models import Token

from study.site.researchers import researchers
from tests.walker import usual_taste


class Api:
    def __init__(self, authorization=""):
        self.authorization = authorization
        self.client = Client(enforce_csrf_checks=True, headers={"Authorization": authorization})

    def get(self, path, **query):
        return self.client.get(f"/api/v1/{path}/", query)

    def post(self, path, body="", **options):
        return self.client.post(f"/api/v1/{path}/", body, "application/json", **options)


class Agent(Api):
    """A participant who has only the API."""

    def __init__(self, study, **parameters):
        admitted = Api().post(f"studies/{study.slug}/enter", {"parameters": parameters}).json()
        super().__init__(f"Bearer {admitted['token']}")
        self.person = study.participants.get(public_id=admitted["participant"])
        self.seen = []
        self.read()

    @property
    def step(self):
        return self.seen[-1]

    def read(self, path="step"):
        self.seen.append(self.get(path).json())
        return self.step

    def answer(self, **changes):
        step = self.step
        answers = {f"item-{i['item']}": usual_taste(i["item"]) for i in step.get("items", ())}
        if "check" in step:
            answers["check"] = next(v for v, label in step["options"] if label in step["check"])
        if "cards" in step:
            answers["choice"] = step["cards"][step["page"] % 3]["item"]
        if step["stage"] == "consent":
            answers["consent"] = "yes"
        response = self.post(f"steps/{step['step']}", {"answers": answers | changes})
        if response.status_code == 200:
            self.seen.append(response.json())
        return response

    def until(self, step):
        while self.step["step"] != step:
            response = self.answer()
            assert response.status_code == 200, response.text
        return self


@pytest.fixture
def researcher(study):
    user = User.objects.create_user("researcher", password="password", is_staff=True)
    study.members.add(user)
    user.groups.add(researchers())
    return Api(f"Token {Token.objects.create(user=user).key}")
