// Plays the script that guide.rs makes of the snippets in the docs, as Unity would.
using System;
using Netmsg;
using UnityEngine.SceneManagement;

partial class Session
{
    static void Main(string[] args)
    {
        Check.Begin();
        var session = new Session { url = args[0], token = "Alice" };
        session.Start();
        session.SetUpRawClient();
        session.AddPlatformTransport();
        session.client.IdleTimeout = null;
        session.client.CloseTimeout = session.client.ConnectTimeout = TimeSpan.FromSeconds(60);
        Check.Until(session.Update, () => SceneManager.Loading != null);
        for (int frame = 0; frame < 20; frame++)
        {
            System.Threading.Thread.Sleep(5);
            session.Update();
        }
        Console.WriteLine("loaded " + SceneManager.Loading.Scene + " in state " + session.client.State);
        SceneManager.Loading.Complete();
        Check.Until(session.Update, () => session.client.State == ClientState.Disconnected);
        session.OnDestroy();
    }
}

namespace UnityEngine
{
    public class TextAsset
    {
        public string text = "";
    }

    public class AsyncOperation
    {
        public string Scene;

        public event Action<AsyncOperation> completed;

        public void Complete() => completed(this);
    }

    namespace SceneManagement
    {
        public static class SceneManager
        {
            public static AsyncOperation Loading;

            public static AsyncOperation LoadSceneAsync(string scene) => Loading = new AsyncOperation { Scene = scene };
        }
    }
}
