"""The weights of the score and the gates. Written by bench/fit.py; do not edit."""

MODELS: dict[str, dict[str, dict[str, float]]] = {
    "skill": {
        "score": {
            "keywords": 3.77,
            "breadth": 1.69,
            "share": 1.18,
            "meaning": 7.79,
            "kinship": 1.05,
            "phrases": 1.46,
            "passages": 1.44,
            "opening": 0.8,
            "name": 0.97,
            "context": 2.18,
        },
        "hint": {
            "score": 0.95,
            "peak": 3.14,
            "substance": 6.77,
            "crowding": -0.27,
            "bias": -14.83,
        },
        "load": {
            "score": 0.49,
            "lead": 1.62,
            "bias": -7.66,
        },
    },
    "memory": {
        "score": {
            "keywords": 1.36,
            "agreement": 1.67,
            "meaning": 7.74,
            "kinship": 5.72,
            "topics": 4.74,
            "passages": 0.86,
            "context": 0.54,
        },
        "hint": {
            "score": 1.01,
            "crowding": -0.29,
            "bias": -5.55,
        },
        "load": {
            "score": 0.67,
            "lead": 0.86,
            "keywords": 0.76,
            "bias": -7.77,
        },
    },
    "cjk": {
        "score": {
            "keywords": 10.36,
            "meaning": 3.22,
            "topics": 5.53,
            "context": 4.14,
        },
        "hint": {
            "score": 0.83,
            "meaning": 7.34,
            "crowding": -0.11,
            "bias": -5.77,
        },
        "load": {
            "score": 0.88,
            "lead": 0.1,
            "bias": -8.66,
        },
    },
}
