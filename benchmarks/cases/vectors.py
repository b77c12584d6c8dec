import numpy as np

from benchmarks.case import Case


def vectors(rng, n):
    return {
        "x": rng.normal(size=n),
        "w": rng.uniform(size=n),
        "k": rng.integers(1, 1000, n),
        "s": rng.choice(np.array(["north", "south", "east", "west"], dtype=object), n),
        "n": n,
    }


def matrices(rng, n):
    return {"m": rng.normal(size=(n, 10)), "y": rng.normal(size=n)}


ON_VECTORS = {
    "c": "c(x, w)",
    "seq": "seq(0, 1, length.out = n)",
    "rep": "rep(x, each = 2)",
    "log and sqrt": "log(w) + sqrt(w)",
    "round": "round(x, 2)",
    "sum and mean": "c(sum(x), mean(x))",
    "weighted.mean": "weighted.mean(x, w)",
    "median": "median(x)",
    "var": "var(x, w)",
    "sd": "sd(x)",
    "cumsum": "cumsum(w)",
    "ifelse": "ifelse(x > 0, x, w)",
    "sort": "sort(x)",
    "order": "order(k, x)",
    "rank": "rank(x)",
    "unique": "unique(k)",
    "match": 'match(s, c("east", "west"), 0)',
    "quantile": "quantile(x)",
    "fivenum": "fivenum(x)",
    "IQR": "IQR(x)",
    "mad": "mad(x)",
}
ON_MATRICES = {
    "cbind": "cbind(1, m, y)",
    "normal equations": "solve(t(m) %*% m) %*% t(m) %*% y",
    "qr": "qr.coef(qr(m), y)",
    "svd": "svd(m)$d",
    "cov": "cov(m)",
    "scale": "scale(m)",
    "mahalanobis": "mahalanobis(m, colMeans(m), cov(m))",
    "apply": "apply(m, 2, median)",
}

CASES = [
    *(Case(name, vectors, code, target=1) for name, code in ON_VECTORS.items()),
    *(Case(name, matrices, code, large=100_000, target=1) for name, code in ON_MATRICES.items()),
]
