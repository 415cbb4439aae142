"""LensKit's implicit matrix factorisation as Slant's ranking service.

Run it in an environment of its own, on ratings with the columns user, item and rating:

    pip install lenskit
    python docs/examples/lenskit_service.py fixtures/starter/ratings.csv.gz 8100
"""

import sys
from importlib.metadata import version
from typing import Any

import numpy as np
import pandas as pd
from lab_service import server
from lenskit.als import ImplicitMFScorer
from lenskit.data import ItemList, RecQuery, from_interactions_df
from lenskit.training import TrainingOptions

LIKED_FROM, SEED = 4, 0

ratings = pd.read_csv(sys.argv[1], dtype={"item": str})
likes = ratings[ratings.rating >= LIKED_FROM]
data = from_interactions_df(pd.DataFrame({"user_id": likes.user, "item_id": likes["item"]}))
scorer = ImplicitMFScorer(embedding_size=64, weight=3, regularization=20, epochs=15)
scorer.train(data, TrainingOptions(rng=SEED))


def respond(request: dict[str, Any]) -> dict[str, Any]:
    liked = [item for item, answer in request["answers"].items() if answer == "liked"]
    candidates = request["candidates"]
    query = RecQuery(history_items=ItemList(item_ids=liked))
    scores = scorer(query, ItemList(item_ids=candidates)).scores()
    # Slant wants every candidate back, so those that the model does not know go last.
    order = np.argsort(-np.nan_to_num(scores, nan=-np.inf), kind="stable")
    return {
        "ranking": [candidates[place] for place in order],
        "model": f"LensKit {version('lenskit')} ImplicitMF",
    }


print("Ready.", flush=True)
server(respond, int(sys.argv[2])).serve_forever()
