from django.http import HttpRequest, HttpResponseBase

from explanations.audit import audit as audit_of
from recommender.admin.pages import page_of, render_page
from recommender.models import Catalog


@page_of(Catalog, "audit")
def audit(request: HttpRequest, catalog: Catalog) -> HttpResponseBase:
    context = {"audit": audit_of(catalog)}
    return render_page(request, catalog, "audit", "Coverage and confounds", context)
