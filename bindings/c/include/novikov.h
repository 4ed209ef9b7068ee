/* The C library of novikov. docs/engines.md lists the requests and the replies. */

#pragma once

/* Generated from src/lib.rs by `cbindgen src/lib.rs --config cbindgen.toml --output include/novikov.h`. */

/**
 * A game in progress. Any thread may use it, and requests that overlap are served one after the other.
 */
typedef struct NovikovGame NovikovGame;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * Begins a game, or returns NULL if it can't. End it with `novikov_close`.
 *
 * `level` is the text of a level in any format, not the name of a file. `options` is NULL, or JSON such as
 * `{"bits": {"0": 1}, "seed": 7}`, which gives some hidden bits and draws the others.
 *
 * Unless `reply` is NULL, `*reply` gets a line of JSON for `novikov_free`: the first state, or else the `error`.
 *
 * # Safety
 *
 * `level` and `options` are each NULL or end in a zero byte. `reply` is NULL or can be written to.
 */
struct NovikovGame *novikov_open(const char *level, const char *options, char **reply);

/**
 * Serves one request in JSON. Returns a line of JSON for `novikov_free`, and never NULL.
 *
 * A bad request, or NULL for either argument, gets an `error` and changes nothing.
 *
 * # Safety
 *
 * `game` is NULL, or comes from `novikov_open` and has not been closed. `request` is NULL or ends in a zero byte.
 */
char *novikov_request(struct NovikovGame *game, const char *request);

/**
 * Frees a reply. NULL is ignored.
 *
 * # Safety
 *
 * `reply` is NULL, or comes from this library and has been neither changed nor freed.
 */
void novikov_free(char *reply);

/**
 * Ends a game. Its replies stay valid. NULL is ignored.
 *
 * # Safety
 *
 * `game` is NULL, or comes from `novikov_open`, has not been closed, and is serving no request.
 */
void novikov_close(struct NovikovGame *game);

#ifdef __cplusplus
} // extern "C"
#endif // __cplusplus
