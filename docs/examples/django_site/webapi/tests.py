from django.test import SimpleTestCase

from reliableweb.testing import FakeWeb


class ApiTests(SimpleTestCase):
    def test_search(self):
        with FakeWeb() as web:
            web.add_results("tide pools", ["https://shore.example/pools"])
            self.assertContains(self.client.get("/search?q=tide+pools"), "shore.example")

    def test_search_while_every_engine_is_limited(self):
        with FakeWeb() as web:
            web.fail(how="rate_limit", retry_after=90)
            response = self.client.get("/search?q=tide+pools")
        self.assertEqual(response.status_code, 503)
        self.assertIn("Retry-After", response)

    def test_preview_of_a_private_address(self):
        with FakeWeb() as web:
            web.add_host("intranet.example", "10.0.0.5")
            response = self.client.get("/preview?url=http://intranet.example/")
        self.assertEqual(response.json(), {"error": "WEB_BLOCKED_URL"})
