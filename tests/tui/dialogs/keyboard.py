"""Drive a dialog at 80×24, waiting after each key for the work that it does on threads."""

from tests.tui.driving import AIRLINE, User, run_async, until, using


async def press(user, keys):
    """Keys are separated by spaces. A word that starts with = is typed letter by letter."""
    await user.settle()
    for word in keys.split():
        await user.tap(*(word[1:] if word.startswith("=") else [word]))
        await until(lambda: not getattr(user.app.screen, "waiting", False))
        await user.settle()


def pressing(keys):
    return lambda pilot: press(User(pilot), keys)


def driven(line=AIRLINE):
    """Give an async test its User, and a function that presses keys."""

    def decorate(test):
        async def run():
            async with using(line, (80, 24)) as user:
                await test(user, lambda keys: press(user, keys))

        return run_async(run)

    return decorate
