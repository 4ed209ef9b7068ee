// A game of novikov for C#. Copy this file into a Unity or Godot project, beside the native library.

using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Novikov
{
    /// <summary>A game in progress, which answers requests in JSON. Any thread may use it.</summary>
    public sealed class NovikovGame : IDisposable
    {
#if UNITY_IOS && !UNITY_EDITOR
        const string Library = "__Internal";
#else
        const string Library = "novikov_c";
#endif

        readonly Handle handle;

        /// <summary>The first state, with the level's warnings.</summary>
        public string Opening { get; }

        /// <param name="level">The text of a level.</param>
        /// <param name="options">Null, or JSON such as {"bits": {"0": 1}, "seed": 7}.</param>
        /// <exception cref="ArgumentException">The game can't begin. The message is the reply that says why.</exception>
        public NovikovGame(string level, string options = null)
        {
            handle = novikov_open(Encode(level), Encode(options), out IntPtr reply);
            Opening = Take(reply);
            if (handle.IsInvalid) throw new ArgumentException(Opening);
        }

        /// <summary>The reply to one request. A bad request gets an "error", and changes nothing.</summary>
        public string Request(string json) => Take(novikov_request(handle, Encode(json)));

        /// <summary>Ends the game, once any request that another thread has made is answered.</summary>
        public void Dispose() => handle.Dispose();

        // The default marshalling of strings is not UTF-8 on every platform.
        static byte[] Encode(string text)
        {
            if (text == null) return null;
            if (text.IndexOf('\0') >= 0) throw new ArgumentException("the text has a zero character, which would cut it short");
            return Encoding.UTF8.GetBytes(text + "\0");
        }

        static string Take(IntPtr reply)
        {
            try { return Marshal.PtrToStringUTF8(reply); }
            finally { novikov_free(reply); }
        }

        sealed class Handle : SafeHandle
        {
            public Handle() : base(IntPtr.Zero, true) { }

            public override bool IsInvalid => handle == IntPtr.Zero;

            protected override bool ReleaseHandle()
            {
                novikov_close(handle);
                return true;
            }
        }

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        static extern Handle novikov_open(byte[] level, byte[] options, out IntPtr reply);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        static extern IntPtr novikov_request(Handle game, byte[] request);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        static extern void novikov_free(IntPtr reply);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        static extern void novikov_close(IntPtr game);
    }
}
