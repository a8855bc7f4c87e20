"""LTI 1.3: arriving from a learning management system (a platform), and keeping in step with it.

Registering     `tool` says what a platform must know of us, `own_keys` holds our keys, and `registering` is dynamic
                registration. `platforms` checks a platform however it is added.
Launching       Start at `views.arriving`. `launching` takes a launch through its stages, `tokens` and `platform_keys`
                check it, `claims` reads it, `refusals` explains a failure, and `destinations` says where it leads.
People          `identities` finds the account, and `linking` swaps it for an older one. `courses` links a course.
                `members` places one person in it, and `syncing` the whole class.
Links           `picking` is deep linking, and `links` says what a link names, also in a copied course.
Grades          `columns` finds where they go, `outbox` notes what has changed, `sending` posts it, and `delivery`
                tells faculty how far each has got.
Calling out     `background` runs `syncing` and `sending`. They get access tokens from `services`. Every request goes
                through `client`, and only to a platform's `addresses`.
"""
