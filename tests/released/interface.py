"""Describes what programs can rely on, in the same terms for the release and for today's code."""

import ast
import dataclasses
import inspect
from importlib import import_module
from itertools import count

from django.core.management import get_commands, load_command_class
from django.urls import URLResolver, get_resolver
from django.utils.module_loading import import_string
from django.utils.regex_helper import normalize

APPS = ("study", "explanations", "recommender")
# Those that the release's docs import, or name as something to use.
MODULES = [
    *("explanations.erra.folder", "explanations.erra.writer", "explanations.fluent.joins"),
    *("recommender.algorithms.buckets", "recommender.algorithms.ensemble"),
    *("recommender.algorithms.evaluation", "recommender.algorithms.quick"),
    *("recommender.algorithms.ratings", "recommender.algorithms.tuning"),
    *("recommender.jobs.queue", "recommender.seeding"),
    *("recommender.sources.output", "recommender.sources.tables"),
    *("study.analysis.chooser", "study.analysis.results", "study.analysis.trials_file"),
    *("study.design.balance", "study.design.plans", "study.participation.flow", "study.reading"),
]
JOBS = [
    "explanations.generation.write_with_model",
    "explanations.personal.write_preview",
    *(f"explanations.review_jobs.{name}" for name in ("extract", "from_upload")),
    "recommender.evidence.gathering.evaluate_catalog",
    *(f"recommender.importing.jobs.from_{name}" for name in ("tables", "movielens", "tmdb")),
    "recommender.importing.jobs.fit_again",
    "study.admin.definition.import_upload",
    "study.participation.generated.write_sentences",
    "study.participation.simulation.fill_rehearsal",
]


def commands():
    """Each command's positional arguments and flags, with their choices."""
    found = {}
    for name, app in sorted(get_commands().items()):
        if app in APPS and name != "migrate":
            actions = load_command_class(app, name).create_parser("slant", name)._actions
            places = (f"argument {place}" for place in count(1))
            found[name] = {
                flag: {"required": action.required, "choices": list(action.choices or [])}
                for action in actions
                for flag in action.option_strings or [next(places)]
            }
    return found


def routes(patterns=None, prefix="/"):
    """Each route as a template such as /s/%(slug)s/."""
    if patterns is None:
        patterns = get_resolver().url_patterns + get_resolver("study.api.urls").url_patterns
    for pattern in patterns:
        template = prefix + normalize(pattern.pattern.regex.pattern)[0][0]
        if isinstance(pattern, URLResolver):
            yield from routes(pattern.url_patterns, template)
        else:
            yield template


def api_keys(schema):
    components = schema["components"]["schemas"]
    return {name: sorted(each.get("properties", [])) for name, each in components.items()}


def parameters(function):
    """As in a signature, without types: `name`, `name=` with a default, `*name` and so on."""
    spelt = []
    for each in inspect.signature(function).parameters.values():
        mark = {each.VAR_POSITIONAL: "*", each.VAR_KEYWORD: "**", each.KEYWORD_ONLY: "keyword "}
        spelt.append(mark.get(each.kind, "") + each.name + "=" * (each.default is not each.empty))
    return spelt


def members(kind):
    fields = dataclasses.fields(kind) if dataclasses.is_dataclass(kind) else []
    return {*dir(kind), *(field.name for field in fields)}


def public_names(module_name):
    """What a module defines, and its classes' members: parameters, or None if not a function."""
    module = import_module(module_name)
    names = list(getattr(module, "__all__", []))
    for node in ast.parse(inspect.getsource(module)).body:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            names.append(node.name)
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            stored = (each for each in ast.walk(node) if isinstance(each, ast.Name))
            targets = [each.id for each in stored if isinstance(each.ctx, ast.Store)]
            names += [name for name in targets if hasattr(module, name)]
    found = {}
    for name in sorted(name for name in names if not name.startswith("_")):
        value = getattr(module, name)
        ours = inspect.isclass(value) and value.__module__.startswith(APPS)
        takes = inspect.isfunction(value) or (ours and "__init__" in vars(value))
        found[name] = parameters(value) if takes else None
        inherited = set(dir(value.__base__)) if ours else set()
        for member in sorted(members(value) - inherited) if ours else []:
            if not member.startswith("_"):
                method = getattr(value, member, None)
                found[f"{name}.{member}"] = (
                    parameters(method) if inspect.isroutine(method) else None
                )
    return found


def describe(schema):
    return {
        "commands": commands(),
        "routes": sorted(set(routes())),
        "api": api_keys(schema),
        "modules": {name: public_names(name) for name in MODULES},
        "jobs": {path: parameters(import_string(path)) for path in JOBS},
    }
