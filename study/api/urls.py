from django.urls import include, path
from django.views.generic import RedirectView, TemplateView
from drf_spectacular.views import SpectacularJSONAPIView

from study.api import participants, researchers

version_1 = [
    path("studies/", researchers.StudyList.as_view()),
    path("studies/<slug:slug>/", researchers.StudyDetail.as_view()),
    path("studies/<slug:slug>/progress/", researchers.Progress.as_view()),
    path("studies/<slug:slug>/unblind/", researchers.Unblind.as_view()),
    path("studies/<slug:slug>/trials/", researchers.Trials.as_view()),
    path("studies/<slug:slug>/analysis/", researchers.Analysis.as_view()),
    path("studies/<slug:slug>/export/", researchers.Export.as_view()),
    path("studies/<slug:slug>/enter/", participants.Enter.as_view()),
    path("step/", participants.CurrentStep.as_view()),
    path("steps/<slug:step>/", participants.NamedStep.as_view()),
    path("schema/", SpectacularJSONAPIView.as_view()),
    path("docs/", TemplateView.as_view(template_name="api/docs.html")),
]

to_docs = RedirectView.as_view(url="/api/v1/docs/")
urlpatterns = [path("api/v1/", include(version_1)), path("api/v1/", to_docs), path("api/", to_docs)]
