"""A past for the example project."""

import json
import random
from datetime import date, timedelta


def record_history(shop):
    """Nine runs of `knowlint record`, over which each entity goes through three states."""
    names = {
        "project": ["Checkout redesign", "Loyalty points", "Mobile app", "Returns portal", "Tax filing"],
        "product": ["Card gateway", "Search engine", "Mail service", "Help desk", "Image CDN", "Label printer"],
        "topic": ["Late parcels", "Refund delays", "Coupon abuse", "Page speed", "Stock counts", "Free shipping"],
        "vendor": ["Print shop", "Box supplier", "Warehouse", "Call centre", "Accountants", "Couriers", "Translators"],
    }
    states = {
        "project": ["planning", "active", "completed"],
        "product": ["evaluating", "selected", "deploying"],
        "topic": ["active", "recurring", "resolved"],
        "vendor": ["evaluating", "negotiating", "contracted"],
    }
    chance, typed = random.Random(3), [(name, kind) for kind, listed in names.items() for name in listed]
    hubs = [*names["project"], "Host move"]
    links = [(hubs[at % 6], name, kind) for at, (name, kind) in enumerate(typed[5:])]
    links += [(hubs[at], hubs[at + 1], "project") for at in range(5)] + [("Returns portal", "오누리 택배", "vendor")]
    for step in range(9):
        day = date(2026, 4, 18) + timedelta(8 * step)
        updates = [(name, kind, states[kind][step // 3]) for name, kind in typed[step % 3 :: 3]]
        days = (day - timedelta(chance.randrange(8)) for _ in range(chance.randint(15, 40)))
        batch = {
            "extracted_entities": [
                {
                    "name": name,
                    "type": kind,
                    "status_update": {"new_status": state, "confidence": 0.9, "evidence": "call"},
                }
                for name, kind, state in updates
            ],
            "extracted_relationships": [
                {"source_name": a, "target_name": b, "type": "related_to" if kind == "topic" else "depends_on"}
                for a, b, kind in (links if step == 8 else ())
            ],
            "events": [
                {"ts": f"{when}T08:00:00Z", "source": "slack", "type": "message", "summary": f"Message {step}.{at}"}
                for at, when in enumerate(days)
            ],
        }
        result = shop.knowlint("record", "-", stdin=json.dumps(batch), KNOWLINT_NOW=f"{day}T09:00:00Z")
        assert result.code == 0, result.text
