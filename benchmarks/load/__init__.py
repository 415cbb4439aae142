"""One light driver, and the servers that the speed, crowd and fault benchmarks point it at."""
