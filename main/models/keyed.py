from typing import Any, ClassVar, Self, TypeVar

from django.db import models

ModelType = TypeVar("ModelType", bound=models.Model)


class KeyedManager(models.Manager[ModelType]):
    def get_by_natural_key(self, key: str) -> ModelType:
        return self.get(key=key)


class Keyed(models.Model):
    """A row that may have come from a fixture, which finds it again by `key` whatever its id or name."""

    key = models.CharField(max_length=200, unique=True, null=True, blank=True, editable=False)

    objects: ClassVar[KeyedManager[Self]] = KeyedManager()

    class Meta:
        abstract = True

    def natural_key(self) -> tuple[Any]:
        return (self.key,)
