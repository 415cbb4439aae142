from django.db import models
from django.utils.crypto import salted_hmac


class KeyPrint(models.Model):
    """Tells the secret key that this database's hashes were made with, without holding it."""

    digest = models.CharField(max_length=64, primary_key=True)

    def __str__(self) -> str:
        return self.digest[:12]

    @staticmethod
    def current() -> str:
        return salted_hmac("key print", "", algorithm="sha256").hexdigest()
