"""Attaches to debugpy as an editor does: attach.py PORT FILE LINE EXPRESSION.

It sets a breakpoint, and prints the file that the bot stops in and the value of the expression there.
"""

import json
import socket
import sys

port, path, line, expression = sys.argv[1:]
stream = socket.create_connection(("127.0.0.1", int(port)), timeout=120).makefile("rwb")
unclaimed = []
requests = 0


def send(command, **arguments):
    global requests
    requests += 1
    body = json.dumps({"seq": requests, "type": "request", "command": command, "arguments": arguments}).encode()
    stream.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
    stream.flush()


def wait_for(key, value):
    while True:
        for message in unclaimed:
            if message.get(key) == value:
                assert message.get("success", True), message
                return message.get("body")
        length = int(stream.readline().split()[1])
        stream.readline()
        unclaimed.append(json.loads(stream.read(length)))


def ask(command, **arguments):
    send(command, **arguments)
    return wait_for("request_seq", requests)


ask("initialize", adapterID="debugpy", pathFormat="path", linesStartAt1=True, columnsStartAt1=True)
send("attach", connect={"host": "127.0.0.1", "port": int(port)})
wait_for("event", "initialized")
ask("setBreakpoints", source={"path": path}, breakpoints=[{"line": int(line)}])
ask("configurationDone")
thread = wait_for("event", "stopped")["threadId"]
frame = ask("stackTrace", threadId=thread)["stackFrames"][0]
print(frame["source"]["path"], ask("evaluate", expression=expression, frameId=frame["id"])["result"])
send("continue", threadId=thread)
wait_for("event", "terminated")
