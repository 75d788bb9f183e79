"""What the games' scenario tests share."""


class BaseScene:
    """One game in plain Python, in `batch`. Methods that change it return it, so that calls can be chained."""

    @property
    def legal(self):
        return self.batch.legal_names(0)

    @property
    def payoffs(self):
        return self.batch.payoffs[0].tolist()

    def __getitem__(self, key):
        return self.batch.view(0, 0)[key]

    def shows(self, seat=0, /, **expected):
        """Assert these entries of the seat's view."""
        return self._check(self.batch.view(0, seat), expected)

    def forfeit(self):
        self.batch.forfeit(self.batch.all)
        return self

    def _check(self, view, expected):
        shown = {key: view[key] for key in expected}
        assert shown == expected, f"The view shows {shown}, not {expected}."
        return self

    def _refresh(self):
        self.batch.refresh(self.batch.all)
        return self
