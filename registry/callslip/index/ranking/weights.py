"""The weights of the score and the gates. Written by bench/fit.py; do not edit."""

MODELS: dict[str, dict[str, dict[str, float]]] = {
    "skill": {
        "score": {
            "keywords": 3.73,
            "breadth": 1.56,
            "share": 1.04,
            "meaning": 7.32,
            "kinship": 0.83,
            "phrases": 1.58,
            "passages": 1.52,
            "opening": 1.01,
            "name": 1.03,
            "context": 2.12,
        },
        "hint": {
            "score": 0.93,
            "peak": 3.2,
            "substance": 7.03,
            "crowding": -0.22,
            "bias": -14.92,
        },
        "load": {
            "score": 0.47,
            "lead": 1.68,
            "bias": -7.63,
        },
    },
    "memory": {
        "score": {
            "keywords": 1.31,
            "breadth": 1.2,
            "meaning": 7.58,
            "kinship": 5.58,
            "topics": 4.81,
            "passages": 1.24,
            "context": 1.0,
        },
        "hint": {
            "score": 1.08,
            "crowding": -0.17,
            "bias": -5.55,
        },
        "load": {
            "score": 0.7,
            "lead": 0.88,
            "keywords": 1.02,
            "bias": -8.53,
        },
    },
    "cjk": {
        "score": {
            "keywords": 9.77,
            "meaning": 3.5,
            "topics": 5.87,
            "context": 3.91,
        },
        "hint": {
            "score": 0.5,
            "meaning": 9.63,
            "crowding": -0.0,
            "bias": -3.81,
        },
        "load": {
            "score": 0.53,
            "lead": 0.28,
            "bias": -7.97,
        },
    },
}
