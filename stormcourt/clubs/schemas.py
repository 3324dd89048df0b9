"""What every router's requests are made of, and checking a request with a page's form."""

from typing import Annotated, Any

from django.forms import BaseForm
from pydantic import BaseModel, ConfigDict, Field

from rulebook.words import Refused

#: A pattern or a limit also makes pydantic refuse the lone surrogates that no database can store.
Text = Annotated[str, Field(pattern=r"^[^\x00]*$")]
Title = Annotated[Text, Field(max_length=120)]
Id = Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]{1,40}$")]
Limit = Annotated[int, Field(ge=1, le=500)]
Offset = Annotated[int, Field(ge=0, le=10**9)]


class Strict(BaseModel):
    """A request body in which a misspelt field is an error."""

    model_config = ConfigDict(extra="forbid", str_max_length=10_000)


class Window(BaseModel):
    """The part of a list that a request asks for."""

    limit: Limit = 100
    offset: Offset = 0

    def of(self, rows: Any) -> Any:
        return rows[self.offset : self.offset + self.limit]


def refuse_errors(form: BaseForm) -> None:
    """The API checks a write with the same form as the page."""
    if not form.is_valid():
        raise Refused(" ".join(f"{name}: {' '.join(map(str, said))}" for name, said in form.errors.items()))
