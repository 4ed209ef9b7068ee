/* With no argument, tests the library. With the text of a level, it stands in for `novikov play --json`. */

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "novikov.h"

static const char DOOR[] = "rewinds = 1\nmap = '^:0 $R:16 . [:0 @'";

static void expect(char *reply, const char *part) {
    if (!strstr(reply, part)) {
        fprintf(stderr, "no %s in %s\n", part, reply);
        exit(1);
    }
    novikov_free(reply);
}

static void expect_no_game(const char *level, const char *options, const char *part) {
    char *reply = NULL;
    if (novikov_open(level, options, &reply) || novikov_open(level, options, NULL)) {
        fprintf(stderr, "a game began in spite of %s\n", part);
        exit(1);
    }
    expect(reply, part);
}

static void bad_arguments_get_errors(void) {
    expect_no_game(NULL, NULL, "the level is NULL");
    expect_no_game("", NULL, "\"error\"");
    expect_no_game("$R:9,\xff", NULL, "level:1:");
    expect_no_game("$R:1,$R:1", NULL, "2 starts");
    expect_no_game(DOOR, "{\"sead\": 1}", "unknown key `sead`");
    expect_no_game(DOOR, "{\"bits\": {\"0\": 2}}", "0 or 1");
    expect_no_game(DOOR, "\xc3", "options:1:");

    NovikovGame *game = novikov_open(DOOR, NULL, NULL);
    expect(novikov_request(NULL, "{}"), "the game is NULL");
    expect(novikov_request(game, NULL), "a request is a JSON object");
    expect(novikov_request(game, "{\"act\": \"f\xff\"}"), "unknown action");
    char *last = novikov_request(game, "{}");
    novikov_close(game);
    expect(last, "\"actions\":0");
    novikov_close(NULL);
    novikov_free(NULL);
}

static void *turn(void *game) {
    for (int count = 0; count < 50; count++) expect(novikov_request(game, "{\"act\": \"lt\"}"), "\"report\"");
    return NULL;
}

static void threads_share_a_game(void) {
    NovikovGame *game = novikov_open("$R:999", NULL, NULL);
    pthread_t threads[4];
    for (int at = 0; at < 4; at++) pthread_create(&threads[at], NULL, turn, game);
    for (int at = 0; at < 4; at++) pthread_join(threads[at], NULL);
    expect(novikov_request(game, "{}"), "\"actions\":200");
    novikov_close(game);
}

static void searches_answer_or_stop(void) {
    char *opening = NULL;
    NovikovGame *game = novikov_open(DOOR, "{\"seed\": 7.0, \"bits\": null}", &opening);
    expect(opening, "\"status\":\"consistent\"");
    expect(novikov_request(game, "{\"hint\": true, \"timeout\": 60}"), "\"keys\":[{\"act\"");
    expect(novikov_request(game, "{\"explain\": \"fd; fd;\", \"timeout\": 60}"), "\"verdict\":\"lose\"");
    expect(novikov_request(game, "{\"check\": true, \"timeout\": 0}"), "\"limit\":\"timeout\"");
    novikov_close(game);
}

static void print(char *reply) {
    puts(reply);
    novikov_free(reply);
}

static void play(const char *level) {
    char *opening, line[4096];
    NovikovGame *game = novikov_open(level, NULL, &opening);
    print(opening);
    while (fgets(line, sizeof line, stdin)) print(novikov_request(game, line));
    novikov_close(game);
}

int main(int count, char **arguments) {
    if (count > 1) {
        play(arguments[1]);
    } else {
        bad_arguments_get_errors();
        threads_share_a_game();
        searches_answer_or_stop();
    }
    return 0;
}
