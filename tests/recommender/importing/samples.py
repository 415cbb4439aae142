"""The smallest files that make a catalog."""

ITEMS = "item,title,year,synopsis\n007,Émma,1815,A matchmaker.\n2,Dune,1965,Sand.\n3,Beloved,,\n"

RATINGS = "user,item,rating\nann,007,5\nann,2,4\nbo,2,1\nbo,3,4\ncy,007,3\n"
