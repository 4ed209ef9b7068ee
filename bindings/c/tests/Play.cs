// Plays a level to its end by a hint, through the class that a Unity project copies.

using System;
using System.Text.RegularExpressions;
using System.Threading.Tasks;
using Novikov;

static class Play
{
    const string Door = "rewinds = 1\nmap = '^:0 $R:16 . [:0 @'";

    static void Expect(string reply, string part)
    {
        if (!reply.Contains(part)) throw new Exception($"no {part} in {reply}");
    }

    static string Thrown<T>(Action job) where T : Exception
    {
        try { job(); }
        catch (T error) { return error.Message; }
        throw new Exception($"no {typeof(T)}");
    }

    static void Main()
    {
        var game = new NovikovGame(Door);
        Expect(game.Opening, "\"solved\":false");
        Expect(game.Request("{\"id\": \"ключ 🗝\", \"tiles\": true}"), "\"id\":\"ключ 🗝\"");

        string hint = Task.Run(() => game.Request("{\"hint\": true, \"timeout\": 60}")).Result, state = "";
        foreach (Match key in Regex.Matches(hint, "\\{\"act\":\"\\w+\"\\}")) state = game.Request(key.Value);
        Expect(state, "\"won\":true");
        Expect(game.Request("{\"check\": true, \"timeout\": 60}"), "\"verdict\":\"win\"");
        Expect(game.Request(null), "\"error\"");

        game.Dispose();
        Thrown<ObjectDisposedException>(() => game.Request("{}"));
        Expect(Thrown<ArgumentException>(() => new NovikovGame("$R:9,?")), "level:1:");
        Thrown<ArgumentException>(() => new NovikovGame("$R:9\0,@"));
        using (var hidden = new NovikovGame("$R:9,|:3:--:++", "{\"bits\": {\"3\": 1}}"))
            Expect(hidden.Request("{\"save\": true}"), "\"ones\":[3]");
    }
}
