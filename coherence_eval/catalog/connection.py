"""Getting files from a server over one connection, with patience for a busy or shaky one."""

import time
from pathlib import Path
from typing import Self

import requests
from urllib3.exceptions import InvalidHeader
from urllib3.util import Retry

from coherence_eval.base.errors import FetchError
from coherence_eval.base.log import logger

ATTEMPTS = 6
LONGEST_WAIT = 300

_TIMEOUT = 30
_PASSING = {408, 429, 500, 502, 503, 504}
_BROKEN = (requests.ConnectionError, requests.Timeout, requests.exceptions.ChunkedEncodingError)


class Connection:
    def __init__(self) -> None:
        self._session = requests.Session()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._session.close()

    def save(self, url: str, path: Path) -> None:
        """Write the file at `url` to `path`. What is left there after an error is not whole."""
        # urllib3's own retries do not cover a body that breaks off, and would wait in silence.
        for attempt in range(1, ATTEMPTS + 1):
            asked = None
            try:
                reply = self._save_once(url, path)
                if reply.ok:
                    return
                cause, asked = f"{reply.status_code} {reply.reason}", _retry_after(reply)
                # GitHub also says "too many requests" as a 403 with a time to come back.
                passing = reply.status_code in _PASSING or asked is not None
            except _BROKEN as error:
                cause = f"the connection failed ({_root_of(error)})"
                passing = not isinstance(error, requests.exceptions.SSLError)
            except requests.RequestException as error:
                cause, passing = str(error), False
            wait = 2 ** (attempt - 2) if asked is None else asked
            if wait > LONGEST_WAIT:
                cause += f", and the server asks for a pause of {wait / 60:,.0f} minutes"
            if not passing or wait > LONGEST_WAIT or attempt == ATTEMPTS:
                break
            logger.warning("%s: %s; trying again in %.3g s", url, cause, wait)
            time.sleep(wait)
        raise FetchError(
            f"cannot download {url}: {cause}\n"
            "Nothing was put in place. Run the command again to go on from here."
        )

    def _save_once(self, url: str, path: Path) -> requests.Response:
        with self._session.get(url, stream=True, timeout=_TIMEOUT) as reply:
            if reply.ok:
                with path.open("wb") as file:
                    file.writelines(reply.iter_content(1 << 16))
            else:
                _ = reply.content  # A connection with an unread body would be closed.
        return reply


def _retry_after(reply: requests.Response) -> float | None:
    try:
        return Retry().parse_retry_after(reply.headers["Retry-After"])
    except (KeyError, InvalidHeader):
        return None


def _root_of(error: BaseException) -> BaseException:
    return _root_of(error.__context__) if error.__context__ else error
