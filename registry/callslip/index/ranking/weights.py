"""The weights of the score and the gates. Written by bench/fit.py; do not edit."""

MODELS: dict[str, dict[str, dict[str, float]]] = {
    "skill": {
        "score": {
            "keywords": 3.84,
            "breadth": 1.7,
            "share": 1.11,
            "meaning": 7.78,
            "kinship": 1.11,
            "phrases": 1.47,
            "passages": 1.42,
            "opening": 0.78,
            "name": 0.96,
            "context": 2.22,
        },
        "hint": {
            "score": 0.95,
            "peak": 3.22,
            "substance": 6.79,
            "crowding": -0.26,
            "bias": -14.83,
        },
        "load": {
            "score": 0.48,
            "lead": 1.64,
            "bias": -7.58,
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
            "keywords": 10.11,
            "meaning": 3.54,
            "topics": 6.61,
            "context": 4.04,
        },
        "hint": {
            "score": 0.77,
            "meaning": 7.43,
            "crowding": -0.0,
            "bias": -5.23,
        },
        "load": {
            "score": 0.8,
            "lead": 0.28,
            "bias": -8.6,
        },
    },
}
