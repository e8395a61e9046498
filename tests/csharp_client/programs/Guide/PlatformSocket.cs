using System;
using System.Linq;
using System.Net.Sockets;
using System.Threading;

/// <summary>Stands for a platform's socket with callbacks. It is TCP on a thread.</summary>
sealed class PlatformSocket
{
    readonly Socket socket = new Socket(AddressFamily.InterNetwork, SocketType.Stream, ProtocolType.Tcp);

    public PlatformSocket(string url, Action onOpen, Action<byte[]> onData, Action onClose, Action<Exception> onError)
    {
        ThreadStart run = () =>
        {
            try
            {
                socket.Connect(new Uri(url).Host, new Uri(url).Port);
                onOpen();
                var buffer = new byte[7];
                for (int count; (count = socket.Receive(buffer)) > 0;) onData(buffer.Take(count).ToArray());
                onClose();
            }
            catch (Exception error)
            {
                onError(error);
            }
        };
        new Thread(run) { IsBackground = true }.Start();
    }

    public void Write(byte[] bytes, int offset, int count) => socket.Send(bytes, offset, count, SocketFlags.None);

    public void EndOutput() => socket.Shutdown(SocketShutdown.Send);

    public void Close() => socket.Close();
}
