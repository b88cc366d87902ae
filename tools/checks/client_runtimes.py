"""Runs snippets in the runtimes other than Python, many to a program, since most have to compile.

A snippet has `url`, and `response` or `body` as its client gives them, and must set `text`.
Needs on PATH: `node` with axios and iconv-lite on NODE_PATH, `go` with golang.org/x/text in GOPATH,
`java` with jsoup on CLASSPATH, `php` with mbstring, `ruby` and `dotnet`.
"""

import json
import os
import tempfile
from dataclasses import dataclass
from pathlib import Path

from client_cases import run


@dataclass(frozen=True)
class Runtime:
    """`each` prints the text as the hex of its UTF-8 on a line, or ! if the snippet fails."""

    file: str
    command: str
    program: str
    each: str
    usual: str

    def texts(self, jobs: list[tuple[str, str]]) -> list[str | None]:
        """Each job is a URL and a snippet. Without a snippet, the client is used as usual."""
        parts = [
            self.each.replace("@URL", json.dumps(url))
            .replace("@NUMBER", str(number))
            .replace("@CODE", code or self.usual)
            for number, (url, code) in enumerate(jobs)
        ]
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, self.file).write_text(self.program.replace("@ALL", "\n".join(parts)))
            Path(folder, "app.csproj").write_text(PROJECT)
            environment = {**os.environ, "GO111MODULE": "off", "DOTNET_CLI_TELEMETRY_OPTOUT": "1"}
            printed = run(*self.command.split(), cwd=folder, env=environment).decode()
        lines = printed.splitlines()[-len(jobs) :] if jobs else []
        return [
            None if line == "!" else bytes.fromhex(line).decode(errors="replace") for line in lines
        ]


PROJECT = """<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup><OutputType>Exe</OutputType>
<TargetFramework>net10.0</TargetFramework><ImplicitUsings>enable</ImplicitUsings>
<UseAppHost>false</UseAppHost><NuGetAudit>false</NuGetAudit>
<InvariantGlobalization>true</InvariantGlobalization></PropertyGroup></Project>"""

NODE = """const iconv = require("iconv-lite"), axios = require("axios");
(async () => { @ALL })();"""
NODE_EACH = """try { const url = @URL; @START
@CODE
console.log(Buffer.from(text).toString("hex")); } catch { console.log("!"); }"""

JAVA = """import java.net.URI; import java.net.http.*; import java.nio.charset.*;
import java.net.http.HttpResponse.BodyHandlers; import org.jsoup.*; import org.jsoup.nodes.*;
public class Main { public static void main(String[] arguments) {
HttpClient client = HttpClient.newHttpClient(); @ALL } }"""
JAVA_EACH = """((Runnable) () -> { try { String url = @URL;
HttpRequest request = HttpRequest.newBuilder(URI.create(url)).build();
@CODE
System.out.println(java.util.HexFormat.of().formatHex(@TEXT.getBytes(StandardCharsets.UTF_8)));
} catch (Exception error) { System.out.println("!"); } }).run();"""

RUNTIMES = {
    "fetch": Runtime(
        "main.js",
        "node main.js",
        NODE,
        NODE_EACH.replace("@START", "const response = await fetch(url);"),
        "const text = await response.text();",
    ),
    "axios": Runtime(
        "main.js",
        "node main.js",
        NODE,
        NODE_EACH.replace("@START", ""),
        "const text = (await axios.get(url)).data;",
    ),
    "go": Runtime(
        "main.go",
        "go run main.go",
        """package main
import ("fmt"; "io"; "net/http"; "strings"
"golang.org/x/text/encoding/htmlindex"; "golang.org/x/text/encoding/ianaindex")
var _, _, _ = htmlindex.Get, ianaindex.IANA, strings.TrimPrefix
func main() { @ALL }""",
        """func() { defer func() { if recover() != nil { fmt.Println("!") } }()
response, _ := http.Get(@URL); body, _ := io.ReadAll(response.Body)
@CODE
fmt.Printf("%x\\n", string([]rune(text))) }()""",
        "text := string(body)",
    ),
    "java": Runtime(
        "Main.java",
        "java Main.java",
        JAVA,
        JAVA_EACH.replace("@TEXT", "text"),
        "String text = client.send(request, BodyHandlers.ofString()).body();",
    ),
    "jsoup": Runtime(
        "Main.java",
        "java Main.java",
        JAVA,
        JAVA_EACH.replace("@TEXT", '("<p>" + document.select("p").text() + "</p>")'),
        "Document document = Jsoup.connect(url).get();",
    ),
    "php": Runtime(
        "main.php",
        "php -d display_errors=stderr main.php",
        "<?php @ALL",
        """try { $body = file_get_contents(@URL);
@CODE
echo $text === false ? "!" : bin2hex($text), "\\n"; } catch (Throwable) { echo "!\\n"; }""",
        "$text = $body;",
    ),
    "ruby": Runtime(
        "main.rb",
        "ruby main.rb",
        'require "net/http"\n@ALL',
        """begin; response = Net::HTTP.get_response(URI(@URL))
@CODE
puts text.unpack1("H*"); rescue StandardError; puts "!"; end""",
        'text = response.body.encode("UTF-8")',
    ),
    "dotnet": Runtime(
        "Program.cs",
        "dotnet run --disable-build-servers",
        "using System.Text; var client = new HttpClient(); @ALL",
        """async Task Job@NUMBER() { try { var response = await client.GetAsync(@URL);
@CODE
Console.WriteLine(Convert.ToHexString(Encoding.UTF8.GetBytes(text)));
} catch (Exception) { Console.WriteLine("!"); } } await Job@NUMBER();""",
        "var text = await response.Content.ReadAsStringAsync();",
    ),
}
