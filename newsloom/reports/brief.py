"""The brief, in the language of its articles."""

from datetime import datetime

from newsloom.jobs.stories.results import Brief
from newsloom.reports.rendering import environment, when
from newsloom.reports.wording import Words, language_of, words


def brief_text(brief: Brief, template: str) -> str:
    language = language_of(brief.titles)
    return environment(language).get_template(template).render(brief=brief, period=_period(brief, words(language)))


def _period(brief: Brief, t: Words) -> str:
    """A brief that is sent on must say what time it speaks of, even when it was made without bounds."""
    since, until = _on_own_clock(brief.since), _on_own_clock(brief.until)
    if since:
        return f"{since} – {until}" if until else t("since", time=since)
    end = until or when(brief.newest)
    return t("until", time=end) if end else ""


def _on_own_clock(bound: datetime | None) -> str:
    """No zone is shown, so an instant must read as it does on the user's clock."""
    return when(bound.astimezone() if bound and bound.tzinfo else bound)
