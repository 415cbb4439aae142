"""What a power analysis accepts, from a command or a form. This imports nothing heavy."""

RANGES: dict[str, tuple[float, float]] = {
    "participants": (12, 10_000),
    "effect": (-3, 3),
    "format_effect": (-3, 3),
    "target_power": (0.5, 0.95),
    "minutes": (1, 1000),
    "hourly_rate": (0, 10_000_000),
    "fee_percent": (0, 200),
}
