"""Somebody who opens the stack's https address, with cookies and the headers that a browser sends."""

import json
import socket
import ssl
from dataclasses import dataclass
from email.message import Message
from functools import partial
from http.client import HTTPSConnection
from http.cookiejar import CookieJar
from urllib.error import HTTPError
from urllib.parse import urljoin
from urllib.request import HTTPCookieProcessor, HTTPSHandler, ProxyHandler, Request, build_opener

import lxml.html
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart

PASSWORD = "a long enough password"


@dataclass
class Answer:
    status: int
    url: str
    headers: Message
    body: bytes

    @property
    def text(self):
        return self.body.decode()

    def json(self):
        return json.loads(self.body)


class _ToLoopback(HTTPSConnection):
    """Checks the certificate against the address's name, but never looks that name up."""

    def connect(self):
        plain = socket.create_connection(("127.0.0.1", self.port))
        self.sock = self._context.wrap_socket(plain, server_hostname=self.host)


class TlsVisitor:
    def __init__(self, stack):
        self.url, self.cookies = stack.url, CookieJar()
        handler, context = HTTPSHandler(), ssl.create_default_context(cafile=stack.certificate)
        handler.https_open = partial(handler.do_open, _ToLoopback, context=context)
        self._opener = build_opener(ProxyHandler({}), HTTPCookieProcessor(self.cookies), handler)

    def ask(self, path, data=None, headers=()):
        request = Request(urljoin(self.url, path), data, dict(headers))
        try:
            response = self._opener.open(request)
        except HTTPError as error:
            response = error
        with response:
            return Answer(response.status, response.url, response.headers, response.read())

    def submit(self, page, field, **values):
        """Send the form on `page` that has `field`. Passwords are filled in."""
        form = next(form for form in lxml.html.fromstring(page.text).forms if field in form.inputs)
        passwords = dict.fromkeys(form.xpath(".//input[@type='password']/@name"), PASSWORD)
        body = encode_multipart(BOUNDARY, dict(form.form_values()) | passwords | values)
        headers = {"Content-Type": MULTIPART_CONTENT, "Origin": self.url, "Referer": page.url}
        answer = self.ask(urljoin(page.url, form.action), body, headers)
        assert answer.status == 200, answer.text
        return answer
