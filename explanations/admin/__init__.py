from explanations.admin import items

__all__ = ["items"]
