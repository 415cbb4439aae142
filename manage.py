#!/usr/bin/env python
from study.site.cli import main

if __name__ == "__main__":
    main()
